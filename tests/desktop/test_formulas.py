import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.common import citations
from deskhand_desktop.chat import markdown
from deskhand_desktop.chat.formulas import FormulaText


def formulas(text):
    return sum(piece.html.count('<code class="formula">') for piece in markdown.pieces(text))


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (r"So $x^2$ and \(a_1 * b_2\), 即$y$。", 3),
        ("Then:\n$$\na\n=\n- b\n\n+ c\n$$\nand\n\\[ x \\]", 2),
        ("1. Step\n   \\[\n   x\n   \\]\n2. Next $$y$$", 2),
        ("It costs $5 and $6, or US$7-US$8, or 5$ to 6$.", 0),
        (r"`$x$`, \$x\$ and \[1\]" + "\n```\n$$x$$\n```", 0),
    ],
)
def test_formulas_are_told_from_prices_and_code(text, count):
    assert formulas(text) == count


def test_an_index_in_a_formula_is_no_citation():
    assert (
        citations.rewrite(r"$\sqrt[3]{x}$ [3] costs $5 [3] or $6", lambda _: "!") == r"$\sqrt[3]{x}$ ! costs $5 ! or $6"
    )


@given(st.lists(st.sampled_from(["$", "$$", "\\[", "\\]", "\\(", "\\)", "\n", "\n\n", "> ", "- ", "  ", "x", "<b>"])))
def test_any_mix_of_delimiters_loses_no_text_and_adds_no_markup(parts):
    shown = "".join(piece.html for piece in markdown.pieces("".join(parts)))
    assert (shown.count("x"), "<b>" in shown) == (parts.count("x"), False)


def test_an_answer_s_formulas_are_typeset_and_others_stay_as_written(gui, model):
    model.say(
        r"Good $\frac{a}{b}$, $$\begin{aligned}x &= 1\\ y &= 2\end{aligned}$$ and $\frac{$, $\nosuch x$, $\text{利率}$."
    )
    (text,) = [view for view in gui.ask("Show").findChildren(FormulaText) if view.isVisible()]
    gui.wait(lambda: "<img" in text.toHtml())
    assert text.toPlainText().strip() == "Good \ufffc, \ufffc and $\\frac{$, $\\nosuch x$, $\\text{利率}$."
    picture = text.loadResource(2, "formula:0/0")
    assert any(picture.pixelColor(x, y).alpha() for x in range(picture.width()) for y in range(picture.height()))
