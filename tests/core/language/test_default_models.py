import numpy as np

from core.language import Reader


def test_each_default_model_does_its_job_in_korean(reading_models, settings):
    reader = Reader(settings.READING_MODELS)
    fee, phones = "참가비는 3만원입니다.", "휴대폰은 가져올 수 없습니다."

    true, false = reader.support([(fee, "참가비는 3만원이에요."), (phones, "휴대폰을 가져와도 됩니다.")])
    assert true.entailment > 0.5 > false.entailment
    assert false.contradiction > 0.5 > true.contradiction
    unrelated, answering = reader.relevance("참가비는 얼마예요?", [phones, fee])
    assert answering > unrelated
    question, *passages = reader.embed(["핸드폰 들고 가도 돼요?", fee, phones])
    assert question.dtype == np.float32
    assert np.isclose(np.linalg.norm(question), 1, atol=1e-3)
    assert np.argmax(passages @ question) == 1
