"""An upstream server with one tool that says it is read-only, and one that does not."""

from protocol.test_upstream import Scripted, definition


def add_upstream(crib):
    far = Scripted(crib)
    # Outside the project, so that its record of calls is no change there.
    far.script = far.command[-1] = far.script.rename(crib.root / far.script.name)
    far.offer(definition("look") | {"annotations": {"readOnlyHint": True}}, definition("act"))
    far.install()
    return far
