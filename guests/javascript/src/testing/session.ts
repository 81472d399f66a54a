/** Runs a tool's test files, one test at a time, and tells the host of each as it ends. */

import { now, settle, supervised } from '../event-loop.ts';
import { describe } from '../failures.ts';
import { ask } from '../host.ts';
import { job } from '../job.ts';
import { importFile } from '../modules/loader.ts';
import { strict } from '../node/assert.ts';
import { setImmediate } from '../node/timers-promises.ts';
import { takeUnhandled, throwUnhandled } from '../rejections.ts';
import { frames } from '../tracebacks.ts';
import { console } from '../web/console.ts';
import { jestApi, nodeTest } from './api.ts';
import { declaration, enter, Scope, type Declared, type Work } from './collection.ts';
import { forgottenAssertions } from './pending.ts';

interface Verdict {
  status: 'passed' | 'failed' | 'skipped';
  detail: string | null;
  /** In the test file. */
  line?: number;
}

interface Report extends Omit<Verdict, 'line'> {
  name: string;
  file: string;
  line: number | null;
  seconds: number;
}

const PASSED: Verdict = { status: 'passed', detail: null };

/** What a test's function is given. */
function context(
  name: string,
  scope: Scope,
  subtest: (declared: Declared) => Promise<void>,
  skip: (reason: string) => void,
) {
  return {
    name,
    assert: strict,
    diagnostic: console.log,
    skip: (reason = 'skipped') => skip(reason),
    todo: (reason = 'to do') => skip(reason),
    after: (work: Work) => void scope.hooks.after.push(work),
    beforeEach: (work: Work) => void scope.hooks.beforeEach.push(work),
    afterEach: (work: Work) => void scope.hooks.afterEach.push(work),
    test: (...args: unknown[]) => subtest(declaration('test', args)),
  };
}

/** A second parameter is Node's callback. Jest's comes first, and only its name tells it from Node's context. */
function invoke(work: Work, given?: object): unknown {
  const doneFirst = work.length === 1 && /^(async\s*)?(function[^(]*)?\(?\s*done\b/.test(String(work));
  if (work.length < 2 && !doneFirst) return work(given);
  return new Promise((resolve, reject) => {
    const done = (error?: unknown) => (error ? reject(error) : resolve(undefined));
    Promise.resolve(doneFirst ? work(done) : work(given, done)).catch(reject);
  });
}

class FileRun {
  private readonly running = new WeakSet<Scope>();

  constructor(
    private readonly file: string,
    private readonly reports: Report[],
  ) {}

  private get stopped(): boolean {
    return job.fail_fast && this.reports.some(({ status }) => status === 'failed');
  }

  async run(): Promise<void> {
    if (this.stopped) return;
    const work = () => importFile(`${job.root}/${this.file}`);
    await this.suite({ kind: 'suite', name: '', work, skipped: undefined, place: undefined });
  }

  private report(scope: Scope, { place }: Declared, { status, detail, line }: Verdict, started = now()): void {
    const name = scope.lineage.flatMap((each) => each.name || []).join(' > ') || this.file;
    const report = {
      name,
      status,
      detail,
      file: this.file,
      line: line ?? place?.line ?? null,
      seconds: (now() - started) / 1000,
    };
    this.reports.push(report);
    ask('test', report);
  }

  /** Gives the first failure, if there is one. */
  private async attempt(works: Work[], given?: object): Promise<Verdict | undefined> {
    try {
      for (const work of works) {
        await supervised(async () => {
          await invoke(work, given);
          await forgottenAssertions();
          await setImmediate();
          throwUnhandled();
        });
      }
      return undefined;
    } catch (error) {
      // The next test is not to blame for them.
      takeUnhandled();
      const { message, traceback, suggestion } = describe(error);
      const detail = [traceback ?? message, ...(suggestion ? [suggestion] : [])].join('\n');
      return { status: 'failed', detail, line: frames(error).find(({ file }) => file === this.file)?.line };
    }
  }

  private async suite(declared: Declared, parent?: Scope): Promise<void> {
    const scope = new Scope(declared.name, parent);
    enter(scope);
    const broken = await this.attempt(declared.work ? [() => declared.work?.()] : []);
    if (broken) return this.report(scope, declared, broken);
    const { before, after } = scope.hooks;
    const unready = declared.skipped ? undefined : await this.attempt(before);
    if (unready) this.report(scope, declared, unready);
    for (const child of unready ? [] : scope.children) {
      if (this.stopped) break;
      await this[child.kind]({ ...child, skipped: child.skipped ?? declared.skipped }, scope);
    }
    const untidy = declared.skipped ? undefined : await this.attempt(after);
    if (untidy) this.report(scope, declared, untidy);
  }

  private async test(declared: Declared, parent: Scope): Promise<void> {
    const scope = new Scope(declared.name, parent);
    let { skipped } = declared;
    if (skipped !== undefined || !declared.work)
      return this.report(scope, declared, { status: 'skipped', detail: skipped ?? null });

    const [started, firstSubtest] = [now(), this.reports.length];
    let subtests = Promise.resolve();
    const subtest = (child: Declared) =>
      (subtests = subtests.then(() => (this.stopped ? undefined : this[child.kind](child, scope))));
    const given = context(declared.name, scope, subtest, (reason) => (skipped = reason));
    // The hooks around a test do not run again around its subtests.
    const around = this.running.has(parent) ? [parent] : parent.lineage;
    this.running.add(scope);
    enter(scope);
    const failed = await this.attempt([...around.flatMap(({ hooks }) => hooks.beforeEach), declared.work], given);
    for (const child of scope.children) void subtest(child);
    await subtests;
    const untidy = await this.attempt(
      [...scope.hooks.after, ...around.toReversed().flatMap(({ hooks }) => hooks.afterEach)],
      given,
    );

    const subtestFailed = this.reports.slice(firstSubtest).some(({ status }) => status === 'failed');
    let verdict: Verdict = skipped === undefined ? PASSED : { status: 'skipped', detail: skipped };
    if (subtestFailed) verdict = { status: 'failed', detail: 'A subtest failed.' };
    this.report(scope, declared, failed ?? untidy ?? verdict, started);
  }
}

export function runTests(): Report[] {
  Object.assign(globalThis, jestApi, { before: nodeTest.before, after: nodeTest.after });
  const reports: Report[] = [];
  for (const file of job.files) settle(new FileRun(file, reports).run());
  return reports;
}
