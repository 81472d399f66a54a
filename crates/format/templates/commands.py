"""Runs the commands of a `run` tool. An argument is never read as code."""

import os
import re
import subprocess
from itertools import pairwise
from typing import Any

import toolcrib
from placeholders import Values, as_text

FALSE = {"", "false", "0", "no", "n", "null", "undefined", "[]", "{}"}
SHELLS = {"sh", "bash", "dash", "zsh", "ksh", "ash"}
# Programs that take code, or another command line, as an argument.
INTERPRETERS = re.compile(
    r"(python|pypy|perl|ruby|php|lua)[\d.]*|node|nodejs|deno|bun|[gmn]?awk|sed|fish|t?csh|pwsh"
    r"|ssh|su|watch|sqlite3|psql|mysql|Rscript|osascript"
)
# Those of them that give a script all that follows its name.
SCRIPT_RUNNERS = re.compile(r"(python|pypy|perl|ruby|php|lua)[\d.]*|node|nodejs|Rscript")
LONG_CODE_OPTION = r"--(eval|command|print|execute|expression)"
CODE_OPTION = re.compile(rf"-[A-Za-z]*[ceErp]|{LONG_CODE_OPTION}|eval")
OPTION_WITH_CODE = re.compile(rf"-[ceEr].|{LONG_CODE_OPTION}=")
# Where a shell reads even a quoted variable as code, or has quoting rules of another kind.
SECOND_READING = re.compile(
    r"\(\(|\$\[|\[\[|\$\{[^}]*[\[:]|`|(?<!<)<<(?!<)|\b(eval|let|declare|xargs|trap)\s"
    r"|(?<![\w.-])(ba|da|z|k|a)?sh\b"
)
COMMAND_START = re.compile(
    r"(^|[;&|(\n])\s*((if|then|elif|else|while|until|do|exec|env|time|[!{]|\w+=\S*)\s+)*\Z"
)
PLAIN = re.compile(r"[\w.,:@+=-]*")
DATETIME = re.compile(r"[\d-]{10} [\d:]{8}")


def quote_at_end(script: str) -> str:
    """The quote that is open where `script` ends, if any."""
    quote, escaped, in_comment = "", False, False
    outer: list[str] = []
    for index, character in enumerate(script):
        if in_comment:
            in_comment = character != "\n"
        elif escaped:
            escaped = False
        elif character == "\\" and quote != "'":
            escaped = True
        elif character == "#" and not quote:
            in_comment = index == 0 or script[index - 1].isspace()
        elif character in "'\"" and quote in ("", character):
            quote = "" if quote else character
        elif quote != "'" and script.startswith("$(", index):
            outer.append(quote)
            quote = ""
        elif character == ")" and not quote and outer:
            quote = outer.pop()
    return quote


def plain(value: Any, name: str, _before: str) -> str:
    text = as_text(value)
    if not PLAIN.fullmatch(text) and not (name == "DATETIME" and DATETIME.fullmatch(text)):
        raise toolcrib.ToolError(
            "INVALID_INPUT",
            f"{name} lands in code, so it may hold only letters, digits and _.,:@+=-",
            parameter=name,
            suggestion="Have the command take it as an argument of its own, or from `env`.",
        )
    return text


def as_variables(script: str, values: Values, env: dict[str, str]) -> str:
    """The script with a variable for each argument, whose value goes into `env`."""

    words = re.findall(r"[\w.]+", values.fill(script, lambda *_: ""))
    nested = any(INTERPRETERS.fullmatch(word) for word in words)
    rereads = SECOND_READING.search(values.fill(script, lambda *_: "x"))

    def refer(value: Any, name: str, before: str) -> str:
        quote = quote_at_end(before)
        unquoted = before.removesuffix(quote)
        if not quote_at_end(unquoted) and COMMAND_START.search(unquoted):
            message = f"{name} would choose the program that the shell runs"
            raise toolcrib.ToolError("INVALID_INPUT", message, parameter=name)
        if isinstance(value, list) and not quote:
            return " ".join(refer(item, name, before) for item in value)
        if nested or rereads:
            return plain(value, name, before)
        variable = f"TOOLCRIB_ARGUMENT_{len(env)}"
        env[variable] = as_text(value)
        return {"": '"${%s}"', '"': "${%s}", "'": "'\"${%s}\"'"}[quote] % variable

    return values.fill(script, refer)


def has_operand(words: list[str], takes_value: str) -> bool:
    """Whether any word is neither an option, nor the value of one that matches `takes_value`."""
    return any(
        not word.startswith(("-", "+")) and not re.fullmatch(takes_value, previous)
        for previous, word in pairwise(["", *words])
    )


def is_shell_script(program: str, given: list[str]) -> bool:
    """Whether the word after `given` is the script of a shell's -c."""
    at = next((at for at, word in enumerate(given) if re.fullmatch(r"-\w*c\w*", word)), None)
    if program not in SHELLS or at is None or has_operand(given[:1], "-"):
        return False
    return not has_operand(given[at:], r"[-+]\w*[oO]")


def is_code(program: str, given: list[str], argument: str) -> bool:
    """Whether a program that is not a shell reads `argument`, which follows `given`, as code."""
    if not INTERPRETERS.fullmatch(program):
        return False
    if program in ("ssh", "watch", "sqlite3"):
        return True
    if SCRIPT_RUNNERS.fullmatch(program) and (has_operand(given[:1], "-") or given[:1] == ["-m"]):
        return False
    previous = next((word for word in reversed(given) if word != "--"), "")
    if program.endswith(("awk", "sed")) and previous not in ("-F", "-v", "-f"):
        is_first_operand = not has_operand(given, "-[Fv]")
    else:
        is_first_operand = False
    return bool(
        is_first_operand or CODE_OPTION.fullmatch(previous) or OPTION_WITH_CODE.match(argument)
    )


def holds(condition: str | None, values: Values) -> bool:
    return condition is None or values.fill(condition).strip().lower() not in FALSE


def command_line(command: dict[str, Any], values: Values, env: dict[str, str]) -> list[str]:
    line = [command["cmd"]]
    for argument in command["args"]:
        if isinstance(argument, dict):
            if not holds(argument["when"], values):
                continue
            argument = argument["name"]
        is_whole, value = values.whole(argument)
        if is_whole and value is None:
            continue
        # Any word may be a program, since `env`, `timeout` and others start one.
        programs = [(os.path.basename(word), line[at + 1 :]) for at, word in enumerate(line)]
        if any(is_code(program, given, argument) for program, given in programs):
            line.append(values.fill(argument, plain))
        elif any(is_shell_script(program, given) for program, given in programs):
            line.append(as_variables(argument, values, env))
        elif is_whole and isinstance(value, list):
            line.extend(as_text(item) for item in value)
        else:
            line.append(values.fill(argument))
    return line


def run(line: list[str], folder: str, env: dict[str, str]) -> dict[str, Any]:
    try:
        done = subprocess.run(
            line, cwd=folder, env=os.environ | env, stdin=subprocess.DEVNULL, capture_output=True
        )
    except (OSError, ValueError) as error:
        return {"command": line, "exit_code": 127, "stdout": "", "stderr": f"{error}\n"}
    stdout, stderr = (part.decode(errors="replace") for part in (done.stdout, done.stderr))
    return {"command": line, "exit_code": done.returncode, "stdout": stdout, "stderr": stderr}


def perform(definition: dict[str, Any], arguments: dict[str, Any]) -> dict[str, Any]:
    values = Values(definition, arguments, {})
    root = definition["folder"].replace("$PROJECT", os.environ["PROJECT"], 1)
    # All are built first, so that a refused argument runs none of them.
    prepared = []
    for command in definition["commands"]:
        if not holds(command["when"], values):
            continue
        env = {name: values.fill(value) for name, value in command["env"].items()}
        folder = os.path.join(root, os.path.expanduser(values.fill(command["workingDir"])))
        prepared.append((command_line(command, values, env), folder, env))
    ran = [run(*each) for each in prepared]
    answer = {"output": "".join(each["stdout"] + each["stderr"] for each in ran), "commands": ran}
    for each in ran:
        if each["exit_code"] != 0:
            said = (each["stderr"] or each["stdout"]).strip()[-500:]
            message = f"{each['command'][0]} exited with {each['exit_code']}: {said}"
            raise toolcrib.ToolError("EXECUTION_FAILED", message.rstrip(": "), details=answer)
    return answer
