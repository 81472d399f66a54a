/** Links and evaluates modules in the order that the language gives them, with live bindings and cycles. */

import posix from 'path-browserify';
import { withoutByteOrderMark } from '../bytes.ts';
import { failure } from '../errors.ts';
import { shownPath } from '../job.ts';
import { blame, rawStack, registerSource } from '../tracebacks.ts';
import { builtin } from './builtins.ts';
import { resolveFile } from './resolve.ts';
import { MODULE, rewrite, withoutEmptyExports, type Binding, type Dependency, type Rewritten } from './rewrite.ts';
import { readSource } from './sources.ts';

export { provideSource } from './sources.ts';

export type Namespace = Record<string, unknown>;

interface Module {
  namespace: Namespace;
  dependencies: Module[];
  /** Those of `export * from`. */
  starred: Module[];
  /** Lets its top-level code run. */
  execute?: () => Promise<void>;
  evaluated?: Promise<void>;
}

/** What rewritten code knows as `MODULE`. */
interface Handle {
  meta: object;
  import: (specifier: unknown) => Promise<Namespace>;
  /** Takes a getter for each export, and gives the moment to go on. */
  declare: (getters: (() => unknown)[]) => Promise<void>;
}

type Factory = (imports: Namespace) => (handle: Handle) => Promise<void>;

const evaluateGlobally = globalThis.eval;
const modules = new Map<string, Module>();

function define(target: object, name: string, get: () => unknown): void {
  Object.defineProperty(target, name, { get, enumerable: true, configurable: true });
}

function lineAt(source: string, index: number): number {
  return source.slice(0, index).split('\n').length;
}

function evaluateWrapped(offset: number, body: string, { exports, dependencies }: Rewritten): Factory {
  const getters = exports.map(([, local]) => `() => ${local}`).join();
  // `with` is what keeps imported names live without rewriting each use of them.
  const scope = dependencies.length > 0 ? 'with (arguments[0])' : '';
  const start = `(function () { ${scope} return async function (${MODULE}) { 'use strict'; await ${MODULE}.declare([${getters}]);`;
  return evaluateGlobally(`${'\n'.repeat(offset)}${start}${body}\n}})`) as Factory;
}

function compile(path: string, source: string): [Factory, Rewritten] {
  const offset = registerSource(path, source);
  let rewritten: Rewritten;
  try {
    rewritten = rewrite(source);
  } catch (error) {
    if (!(error instanceof Error && 'idx' in error)) throw error;
    // The engine explains a syntax error better than the lexer can.
    const body = source.replace(/^[ \t]*(export\s+(?!default)|export default|import\b.*)/gm, (found) =>
      found.replace(/.+/g, ''),
    );
    evaluateWrapped(offset, body, { body, exports: [], dependencies: [] });
    throw blame(new SyntaxError('this is not a valid module'), path, lineAt(source, Number(error.idx)));
  }
  try {
    return [evaluateWrapped(offset, rewritten.body, rewritten), rewritten];
  } catch {
    return [evaluateWrapped(offset, withoutEmptyExports(rewritten.body), rewritten), rewritten];
  }
}

function parseJson(path: string, source: string): unknown {
  try {
    return JSON.parse(source);
  } catch (error) {
    throw new SyntaxError(`${shownPath(path)} is not JSON: ${(error as Error).message}`);
  }
}

function finished(namespace: Namespace): Module {
  return { namespace, dependencies: [], starred: [] };
}

/** The modules that one import brings in. Their names are checked once all are known, since they may form a cycle. */
class Graph {
  private readonly added: [path: string, module: Module][] = [];
  private readonly checks: (() => void)[] = [];

  static link(find: (graph: Graph) => Module): Module {
    const graph = new Graph();
    try {
      const module = find(graph);
      for (const [, each] of graph.added) spreadStars(each, each, new Set());
      for (const check of graph.checks) check();
      return module;
    } catch (error) {
      for (const [path] of graph.added) modules.delete(path);
      throw error;
    }
  }

  find(specifier: string, importer: string): Module {
    const provided = builtin(specifier);
    return provided ? finished(provided) : this.file(resolveFile(specifier, importer));
  }

  file(path: string): Module {
    const known = modules.get(path);
    if (known) return known;
    const text = readSource(path);
    if (text === undefined) throw failure('EXECUTION_FAILED', `There is no file ${shownPath(path)}.`);
    const source = withoutByteOrderMark(text);
    const module = finished(Object.create(null) as Namespace);
    modules.set(path, module);
    this.added.push([path, module]);
    if (path.endsWith('.json')) module.namespace.default = parseJson(path, source);
    else this.instantiate(module, path, source);
    return module;
  }

  private instantiate(module: Module, path: string, source: string): void {
    const [factory, { exports, dependencies }] = compile(path, source);
    const imports = Object.create(null) as Namespace;
    const { promise: allowed, resolve: allow } = Promise.withResolvers<undefined>();
    const ended = factory(imports)({
      get meta() {
        const value = { url: `file://${path}`, filename: path, dirname: posix.dirname(path) };
        Object.defineProperty(this, 'meta', { value });
        return value;
      },
      import: async (specifier) => load((graph) => graph.find(String(specifier), path)),
      declare(getters) {
        exports.forEach(([name], index) => define(module.namespace, name, getters[index] as () => unknown));
        return allowed;
      },
    });
    module.execute = () => (allow(undefined), ended);
    for (const dependency of dependencies) {
      const atImport = <T>(error: T) => blame(error, path, lineAt(source, dependency.at));
      try {
        this.connect(module, imports, dependency, this.find(dependency.specifier, path), atImport);
      } catch (error) {
        // A syntax error already points into the file that has it.
        throw error instanceof SyntaxError && /^\s*at <input>/.test(rawStack(error)) ? error : atImport(error);
      }
    }
  }

  private connect(
    module: Module,
    imports: Namespace,
    dependency: Dependency,
    other: Module,
    atImport: (error: Error) => Error,
  ): void {
    const { namespace } = other;
    const bind = (target: object, { name, imported }: Binding) => {
      define(target, name, imported === undefined ? () => namespace : () => namespace[imported]);
      this.checks.push(() => {
        if (imported === undefined || imported in namespace) return;
        const others = Object.keys(namespace).join(', ') || 'nothing';
        throw atImport(
          new SyntaxError(`${dependency.specifier} has no export named ${imported}. It exports ${others}.`),
        );
      });
    };
    module.dependencies.push(other);
    if (dependency.reexportsAll) module.starred.push(other);
    for (const binding of dependency.imports) bind(imports, binding);
    for (const binding of dependency.reexports) bind(module.namespace, binding);
  }
}

function spreadStars(into: Module, from: Module, seen: Set<Module>): void {
  for (const other of from.starred) {
    if (seen.has(other)) continue;
    seen.add(other);
    for (const name of Object.keys(other.namespace)) {
      if (name !== 'default' && !(name in into.namespace)) define(into.namespace, name, () => other.namespace[name]);
    }
    spreadStars(into, other, seen);
  }
}

async function evaluate(module: Module, importers: Module[]): Promise<void> {
  for (const dependency of module.dependencies) {
    if (!dependency.execute || dependency === module || importers.includes(dependency)) continue;
    await (dependency.evaluated ??= evaluate(dependency, [...importers, module]));
  }
  await module.execute?.();
}

async function load(find: (graph: Graph) => Module): Promise<Namespace> {
  const module = Graph.link(find);
  await (module.evaluated ??= evaluate(module, []));
  return module.namespace;
}

/** The next import evaluates the file afresh. */
export function forget(path: string): void {
  modules.delete(path);
}

export function importFile(path: string): Promise<Namespace> {
  return load((graph) => graph.file(path));
}
