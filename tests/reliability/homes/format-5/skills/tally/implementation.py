from toolcrib import state

def tally():
    state["count"] = state.get("count", 0) + 1
    return state["count"]
