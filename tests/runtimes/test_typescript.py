"""TypeScript runs as JavaScript does, with the same evidence, at the author's own lines."""

import json
from pathlib import Path
from textwrap import dedent

import pytest
from harness.evidence import complaints
from runtimes.specs import check_named, spec

ENTRY = "implementation.ts"
# It answers 'many' on line 12, and compares on line 11.
COUNTER = """
    interface Args {
      n: number;
    }

    type Size =
      | 'few'
      | 'many';

    export function subject({ n }: Args): Size {
      const count = n as number;
      if (count > 10) {
        return 'many';
      }
      return 'few';
    }
"""
FEATURES = {
    "enums": (
        """
        enum Level { Low, High = 5, Higher }
        export const enum Colour { Red = 'red' }
        enum Flag { A = 1 << 0, B = 1 << 1, Both = A | B }
        const answer = [Level.Low, Level.Higher, Level[5], Colour.Red, Flag.Both];
        """,
        [0, 6, "High", "red", 3],
    ),
    "parameter properties": (
        """
        class Shape { constructor(public readonly name: string) {} }
        class Square extends Shape {
          constructor(private side: number, protected unit = 'cm') { super('square'); }
          describe(): string { return `${this.name} ${this.side}${this.unit}`; }
        }
        const answer = [new Square(2).describe()];
        """,
        ["square 2cm"],
    ),
    "generics": (
        """
        const first = <T,>(items: readonly T[]): T | undefined => items[0];
        function pick<T, K extends keyof T>(from: T, key: K): T[K] { return from[key]; }
        const sizes = new Map<string, Array<number>>([['a', [1]]]);
        const answer = [first<number>([7]), pick({ b: 2 }, 'b'), sizes.get('a')![0], 1 < 2];
        """,
        [7, 2, 1, True],
    ),
    "satisfies and assertions": (
        """
        const ports = { web: 80 } as const satisfies Record<string, number>;
        const answer = [ports.web, <number>(<unknown>3), (ports as any).none ?? null];
        """,
        [80, 3, None],
    ),
    "declarations with no code": (
        """
        declare const absent: number;
        declare global { var alsoAbsent: string }
        namespace Types { export type Id = string }
        function twice(value: string): string;
        function twice(value: number): number;
        function twice(value: any) { return value + value; }
        abstract class Base { abstract size: number; declare label: string; optional?(): void }
        class Sized extends Base implements Object { override size = 1; }
        const answer = [typeof absent, twice('a'), Object.keys(new Sized())];
        """,
        ["undefined", "aa", ["size"]],
    ),
    "imports of types": (
        """
        import type { Stats } from 'node:fs';
        import type { Thing } from 'a-package-that-is-not-there';
        import { type ParsedPath, basename } from 'node:path';
        import { Dirent, existsSync } from 'node:fs';
        export type { Stats };
        const entries: Dirent[] = [];
        const answer = [basename('a/b'), existsSync('/tool/none'), entries];
        """,
        ["b", False, []],
    ),
}


@pytest.fixture
def counter():
    number = {"n": {"type": "integer", "required": True, "description": "A count of things."}}
    examples = [{"args": {"n": 3}, "result": "few"}]
    return spec("typescript", COUNTER, parameters=number, examples=examples)


def place(found):
    return found["file"], found["line"]


@pytest.mark.parametrize("feature", FEATURES)
def test_a_feature_gives_its_answer(crib, feature):
    code, expected = FEATURES[feature]
    code = dedent(code) + "export function subject(): unknown[] {\n  return answer;\n}\n"
    crib.install(spec("typescript", code, parameters={}))
    assert crib.answer("subject") == expected


@pytest.mark.parametrize("specifier", ["./units.ts", "./units.js", "./units"])
def test_another_file_is_imported_with_its_types(crib, specifier):
    units = "export interface Unit { size: number }\nexport const DOZEN: Unit = { size: 12 };\n"
    code = f"""
        import {{ DOZEN, Unit }} from '{specifier}';

        export function subject({{ text }}: {{ text: string }}): number {{
          const unit: Unit = DOZEN;
          return text.length * unit.size;
        }}
    """
    crib.install(spec("typescript", code, files={"units.ts": units}))
    assert crib.answer("subject", {"text": "ab"}) == 24


def test_an_error_has_the_authors_line(crib):
    code = """
        enum Kind {
          Plain,
          Odd,
        }
        class Reader {
          constructor(
            private readonly kind: Kind,
          ) {}
          read<T>(text: string): T {
            return JSON.parse(text || '1') as T;
          }
        }
        export function subject({ text }: { text: string }): number {
          return new Reader(Kind.Odd).read<number>(text);
        }
    """
    crib.install(spec("typescript", code))
    error = crib.error("subject", {"text": "{"})
    assert f"{ENTRY}:10" in json.dumps(error)
    assert f"subject ({ENTRY}:14)" in json.dumps(error)


def test_a_syntax_error_fails_with_its_line(crib):
    proposal = crib.propose(spec("typescript", "type A = 1;\nexport const subject: = () => 1;\n"))
    assert proposal["state"] == "failed"
    assert (ENTRY, 2) in map(place, proposal["findings"])


def test_a_finding_has_the_authors_line(crib):
    code = "type A = {\n  text: string;\n};\nexport const subject = ({ text }: A) => eval(text);\n"
    findings = crib.propose(spec("typescript", code))["findings"]
    assert [place(each) for each in findings if each["rule"] == "dynamic-code"] == [(ENTRY, 4)]


def test_coverage_counts_no_line_of_types(crib, counter):
    [file] = crib.propose(counter)["coverage"]["files"]
    assert (file["file"], file["missed"]) == (ENTRY, [12])


@pytest.mark.parametrize(("expected", "status"), [("many", "passed"), ("few", "failed")])
def test_the_authors_tests_are_typescript_too(crib, counter, expected, status):
    tests = f"""\
        import {{ subject }} from './implementation.js';

        interface Case {{
          n: number;
        }}
        const fifty: Case = {{ n: 50 }};
        test('fifty', (): void => expect(subject(fifty)).toBe('{expected}'));
    """
    proposal = crib.propose(counter | {"tests": dedent(tests)})
    [test] = [test for test in proposal["tests"] if test["kind"] == "self_reported"]
    assert (test["status"], place(test)) == (status, ("tests.ts", 7))
    if status == "passed":
        assert proposal["coverage"]["percent"] == 100


def test_mutation_finds_the_untested_boundary(crib, counter):
    def mutation(examples):
        file = crib.project / "spec.json"
        file.write_text(json.dumps(counter | {"examples": examples}))
        return crib.run("test", file)["mutation"]

    assert (ENTRY, 11) in map(place, mutation(counter["examples"])["survivors"])
    edges = [{"args": {"n": 10}, "result": "few"}, {"args": {"n": 11}, "result": "many"}]
    thorough = mutation(edges)
    assert thorough["tried"] > 0
    assert thorough["survivors"] == []


def test_new_writes_a_tool_that_passes_cleanly(crib):
    folder = Path(crib.run("new", "count_words", "--runtime", "typescript")["path"])
    assert (crib.project / folder / ENTRY).is_file()
    assert complaints(crib.run("test", folder)) == []
    crib.install(folder)
    assert crib.answer("count_words", {"text": "a b"}) == 2


def test_types_in_a_javascript_tool_name_the_runtime(crib, counter):
    proposal = crib.propose(counter | {"implementation": "javascript"})
    assert proposal["state"] == "failed"
    assert "implementation: typescript" in json.dumps([proposal["findings"], proposal["checks"]])


def test_an_npm_package_fails_the_checks(crib):
    code = "import { z } from 'zod';\nexport const subject = (): unknown => z.string();\n"
    proposal = crib.propose(spec("typescript", code))
    assert proposal["state"] == "failed"
    assert "no npm packages" in check_named(proposal, "integration")["detail"]
