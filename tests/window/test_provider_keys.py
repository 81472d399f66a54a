"""A key never goes to another provider unasked."""

from harness.window import Window


def test_another_provider_gets_neither_the_key_nor_the_address(crib):
    window = Window(crib)

    def change(key, value):
        window.ask("set_setting", key=key, value=value, confirmed=True)
        settings = window.ask("settings")
        return settings["model_url"], settings["model_secret"]

    window.ask("set_secret", name="MODEL_KEY", value="a-key-for-the-first")
    change("model_provider", "openai")
    change("model_url", "http://127.0.0.1:1/v1")
    chosen = change("model_secret", "MODEL_KEY")
    assert change("model_provider", "none") == change("model_provider", "openai") == chosen

    for key, value, named in [
        ("model_url", "http://127.0.0.1:2/v1", "MODEL_KEY"),
        ("model_provider", "anthropic", "model_secret"),
    ]:
        question = window.refusal("set_setting", key=key, value=value)
        assert question["code"] == "NEEDS_CONFIRMATION" and named in question["message"]
    change("model_provider", "none")
    assert change("model_provider", "anthropic") == ("", "")
