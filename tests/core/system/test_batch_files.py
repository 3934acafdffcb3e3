import pytest

from deskhand.system import batch_files


@pytest.mark.parametrize(
    ("argument", "written"),
    [
        ("https://db.example/?a=1&b=2", '"https://db.example/?a=1&b=2"'),
        ("C:\\My files\\", '"C:\\My files\\\\"'),
        ('say "hi" | more', '"say ""hi"" | more"'),
        ("%PATH%", '"%%cd:~,%PATH%%cd:~,%"'),
        ("", '""'),
    ],
)
def test_an_argument_stays_text(argument, written):
    line = batch_files.command_line("cmd.exe", ["C:\\node\\npx.cmd", argument])
    assert line == f'"cmd.exe" /e:ON /v:OFF /d /s /c ""C:\\node\\npx.cmd" {written}"'


def test_a_line_break_is_refused():
    with pytest.raises(ValueError, match="line break"):
        batch_files.command_line("cmd.exe", ["run.bat", "a\ndel b"])
