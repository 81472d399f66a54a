"""Where the vectors come from, and that those of two models never meet."""

import json

import pytest
from harness.loopback import Reply

CAR = "The car needs new tyres before winter."
DOCTOR = "A doctor comes on Mondays."
embedded_only = pytest.mark.parametrize("backend", ["embedded"], indirect=True)


def use_local_model(crib, name):
    crib.run("config", "set", "search_model", name)
    crib.run("config", "set", "embeddings_url", '""')


def test_the_default_model_finds_by_meaning(crib, notes):
    crib.allow_downloads()
    use_local_model(crib, "sentence-transformers/all-MiniLM-L6-v2")
    notes.add(CAR)
    notes.add(DOCTOR)
    assert notes.found("vehicle maintenance") == [CAR, DOCTOR]
    assert notes.found("medical visit") == [DOCTOR, CAR]


@pytest.mark.parametrize("change", ["model", "dimension"])
def test_a_change_is_refused_until_the_collection_is_reindexed(crib, notes, embeddings, change):
    entry = notes.add(CAR, "--tags", "kept")
    if change == "model":
        crib.run("config", "set", "embeddings_model", "second")
        assert notes.summary()["stale"]
    else:
        embeddings.dimension = 128
    for refused in notes.error("search", "automobile"), notes.error("add", "--text", DOCTOR):
        assert refused["code"] == "STALE" and f"reindex {notes.name}" in refused["hint"]
    assert notes.contents() == [CAR]
    notes.run("reindex")
    notes.add(DOCTOR)
    best, _ = notes.run("search", "automobile")
    assert (best["entry"], best["tags"]) == (entry, ["kept"])
    assert notes.summary() == {"name": notes.name, "chunks": 2, "stale": False}


def test_a_reindex_that_fails_half_way_loses_nothing(crib, notes, embeddings):
    notes.add("filler words go here " * 12_000 + "\n\n" + CAR)
    chunks = notes.summary()["chunks"]
    assert chunks > 256
    crib.run("config", "set", "embeddings_model", "second")
    embeddings.refuses = lambda text: CAR in text
    assert "not accepted" in notes.run("reindex", code=1)[0]["error"]["message"]
    assert notes.summary() == {"name": notes.name, "chunks": chunks, "stale": True}
    assert notes.error("search", "automobile")["code"] == "STALE"
    embeddings.refuses = lambda text: False
    notes.run("reindex")
    assert notes.summary() == {"name": notes.name, "chunks": chunks, "stale": False}
    assert CAR in notes.found("automobile tyres winter")[0]


def test_with_no_model_only_the_embedded_backend_goes_by_keyword(crib, backend, notes):
    use_local_model(crib, "none")
    if backend:
        assert "search_model" in notes.error("add", "--text", CAR)["message"]
        return
    notes.add(CAR)
    notes.add(DOCTOR)
    assert (notes.found("tyre"), notes.found("automobile")) == ([CAR], [])


@embedded_only
def test_reindex_with_no_name_takes_every_collection(crib, notes, new_collection, embeddings):
    use_local_model(crib, "none")
    both = [notes, new_collection()]
    for collection in both:
        collection.add(CAR)
    crib.run("config", "set", "embeddings_url", embeddings.url)
    assert all(collection.summary()["stale"] for collection in both)
    crib.run("knowledge", "reindex")
    assert all(collection.found("automobile") == [CAR] for collection in both)


@embedded_only
def test_the_endpoint_gets_its_key_and_no_error_shows_it(crib, notes, server):
    crib.run("secret", "set", "EMBEDDINGS_KEY", stdin="embeddings-test-key")
    crib.run("config", "set", "embeddings_secret", "EMBEDDINGS_KEY")
    notes.add(CAR)
    assert server.requests[-1].headers["Authorization"] == "Bearer embeddings-test-key"
    assert json.loads(server.requests[-1].body) == {"model": "first", "input": [CAR]}
    server.route("/v1/embeddings", {"error": {"message": "Bad key: embeddings-test-key"}}, 401)
    message = notes.error("search", "car")["message"]
    assert "401: Bad key" in message and "embeddings-test-key" not in message


@embedded_only
def test_a_senseless_answer_stores_nothing(notes, server):
    two_chunks = "word " * 300
    for answer in [
        Reply("<html>Sign in</html>"),
        Reply({"data": [{"index": 0, "embedding": [1]}]}),
        Reply({"data": [{"index": 0, "embedding": [1]}, {"index": 1, "embedding": [1, 0]}]}),
        Reply({"data": [{"index": 0, "embedding": []}, {"index": 1, "embedding": []}]}),
    ]:
        server.routes["/v1/embeddings"] = answer
        assert "embeddings endpoint" in notes.error("add", "--text", two_chunks)["message"]
    assert notes.summary() is None


@embedded_only
@pytest.mark.parametrize(("most", "status"), [(32, 413), (10, 400), (1, 422)])
def test_a_server_that_takes_few_texts_gets_smaller_batches(
    notes, server, embeddings, most, status
):
    taken = []

    def limited(request):
        texts = json.loads(request.body)["input"]
        if len(texts) > most:
            return Reply({"error": {"message": "The batch is too large."}}, status)
        taken.append(len(texts))
        return embeddings.answer(request)

    server.route("/v1/embeddings", limited)
    notes.add("filler words go here " * 4_000 + "\n\n" + CAR)
    assert max(taken) == most
    assert sum(taken) == notes.summary()["chunks"] > 64
    assert CAR in notes.found("automobile tyres winter")[0]


@embedded_only
def test_a_refusal_for_another_reason_is_not_tried_in_smaller_batches(notes, server):
    server.route("/v1/embeddings", {"error": {"message": "Bad key."}}, 401)
    assert "Bad key" in notes.error("add", "--text", "word " * 3_000)["message"]
    assert len(server.requests) == 1


@embedded_only
def test_an_index_of_zero_may_be_left_out(notes, server, embeddings):
    def without_zero(request):
        answer = embeddings.answer(request)
        del answer["data"][-1]["index"]
        return answer

    server.route("/v1/embeddings", without_zero)
    notes.add(CAR + "\n\n" + "filler words go here " * 200)
    assert notes.summary()["chunks"] > 1
    assert CAR in notes.found("automobile tyres winter")[0]
