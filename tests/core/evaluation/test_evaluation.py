import json

import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st

from deskhand.evaluation import metrics
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.evaluation import Evaluate, Setting, WriteQuestions
from deskhand.protocol.library import Method
from tests.support import files

KEYWORDS = Setting("keywords", Method(vectors=False, rerank=False))
documents = st.sampled_from("abcdefghijklmnop")


@given(
    st.lists(documents, unique=True, min_size=1),
    st.dictionaries(documents, st.integers(0, 3), min_size=1),
    st.integers(1, 12),
)
def test_metrics_agree_with_trec_eval(ranking, grades, k):
    names = {"NDCG": f"ndcg_cut_{k}", "RR": "recip_rank", "Recall": f"recall_{k}", "Precision": f"P_{k}"}
    run = {"q": {document: -float(rank) for rank, document in enumerate(ranking[:k])}}
    expected = pytrec_eval.RelevanceEvaluator({"q": grades}, set(names.values())).evaluate(run)["q"]
    assert metrics.measure(ranking, grades, k) == pytest.approx(
        {f"{ours}@{k}": expected[theirs] for ours, theirs in names.items()}
    )


async def test_two_settings_on_a_beir_set_leave_nothing_behind(app, home, docs, embedder):
    def lines(**texts):
        return "\n".join(json.dumps({"_id": key, "text": text}) for key, text in texts.items())

    corpus = lines(d1="Dogs are welcome.", d2="The rent is due.")
    queries = lines(q1="puppy", q2="rent", q3="unjudged")
    files.write(docs, corpus_jsonl=corpus, queries_jsonl=queries)
    files.write(docs / "qrels", test_tsv="query-id\tcorpus-id\tscore\r\nq1\td1\t1\r\n\r\nq2\td2\t2\r\n")
    report = await app.call(Evaluate((KEYWORDS, Setting("default")), str(docs), k=1))
    assert [scores.metrics["NDCG@1"] for scores in report.scores] == [0.5, 1.0]
    assert (report.questions, list((home / "library").iterdir())) == (2, [])


async def test_typed_questions_are_judged_by_page(app, lease):
    await app.index(lease)
    questions = f"notice period | {lease.name.upper()} | p. 2\n\npets 宠物｜{lease.stem}｜1"
    (scores,) = (await app.call(Evaluate((KEYWORDS,), questions=questions, k=2))).scores
    assert scores.metrics == {"NDCG@2": 0.5, "RR@2": 0.5, "Recall@2": 0.5, "Precision@2": 0.25}
    with pytest.raises(DeskhandError, match=r"Line 2 names “lost\.pdf”"):
        await app.call(Evaluate((KEYWORDS,), questions="\nrent | lost.pdf"))


async def test_model_written_questions_and_faithfulness(app, model, docs):
    await app.index(files.write(docs, a_txt=files.LEASE[1]))
    model.say("How long is the | notice period?", "It is three months [1]. The moon is made of cheese.", "Yes.", "No")
    questions = await app.call(WriteQuestions(count=1))
    assert questions == f"How long is the notice period? | {docs / 'a.txt'}"
    (scores,) = (await app.call(Evaluate((KEYWORDS,), questions=questions, faithfulness=True))).scores
    assert (scores.metrics["RR@10"], scores.metrics["Faithfulness"]) == (1, 0.5)
