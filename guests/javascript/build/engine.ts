/**
 * Gives componentize-qjs's QuickJS three things that it lacks: a way to run promise jobs during a synchronous export,
 * word of unhandled rejections, and an error instead of a trap on deep recursion.
 *
 * The engine has no symbols, and each platform's package holds a build of its own, so its functions are found by
 * their instructions. A pattern that does not match exactly one function fails the build.
 */

import { editFunctions, signed, unsigned, type WasmFunction } from './wasm.ts';

const op = {
  localGet: (index: number) => [0x20, index],
  localTee: (index: number) => [0x22, index],
  stackPointer: [0x23, 0],
  setStackPointer: [0x24, 0],
  i32: (value: number) => [0x41, ...signed(BigInt(value))],
  i64: (value: bigint) => [0x42, ...signed(value)],
  load32: (offset: number) => [0x28, 2, ...unsigned(offset)],
  store32: (offset: number) => [0x36, 2, ...unsigned(offset)],
  store64: [0x37, 3, 0],
  call: (index: number) => [0x10, ...unsigned(index)],
  add: [0x6a],
  subtract: [0x6b],
  isZero: [0x45],
  equal: [0x46],
  lessSigned: [0x48],
  lessUnsigned: [0x49],
  and: [0x71],
  or: [0x72],
  or64: [0x84],
  widen: [0xad],
  drop: [0x1a],
  if: [0x04, 0x40],
  return: [0x0f],
  end: [0x0b],
};

/** A JSValue is a tag above 32 bits of payload. The tag of an integer is 0. */
const JS_UNDEFINED = op.i64(3n << 32n);
const JS_EXCEPTION = op.i64(6n << 32n);
const JS_OBJECT_TAG = op.i64(-1n << 32n);
const CONTEXT = op.localGet(0);
/** The offset of `rt` in JSContext. */
const RUNTIME = 8;
/** The offset of `job_list` in JSRuntime. */
const JOB_LIST = 684;
/** The offset of `host_promise_rejection_tracker` in JSRuntime. Its `opaque` comes next. */
const TRACKER = 676;
const JS_CALL_FLAG_COPY_ARGV = 2;

/** The stack grows down to address 0. This much is kept for native code, and for making the error. */
const STACK_RESERVE = 48 << 10;
/** The engine's own calls may go this far. It aborts if the one that rejects an async function's promise fails. */
const ENGINE_RESERVE = 40 << 10;
/** `failures.ts` knows the error by this text. It is written to the far end of the stack, eight bytes at a time. */
const OVERFLOW_MESSAGE = Buffer.from('stack exhausted\0');
const MESSAGE_ADDRESS = 16;
/** Holds 1 while the tracker runs. It may use the reserve, since the engine cannot take an error from it. */
const IN_TRACKER_ADDRESS = 8;

const NUMBER = '((?:[89a-f]. )*[0-7].)';

function code(...instructions: number[][]): Buffer {
  return Buffer.from(instructions.flat());
}

function hex(bytes: Buffer): string {
  return bytes.toString('hex').replace(/(..)(?!$)/g, '$1 ');
}

function only(functions: WasmFunction[], name: string, matches: (instructions: Buffer) => boolean): WasmFunction {
  const [found, ...others] = functions.filter(({ instructions }) => matches(instructions));
  if (!found || others.length > 0) throw new Error(`${name} cannot be told apart in this build of QuickJS.`);
  return found;
}

/** It begins by asking whether the list of jobs is empty. */
function findExecutePendingJob(functions: WasmFunction[]): WasmFunction {
  const first = [op.localGet(0), op.load32(JOB_LIST + 4), op.localTee(2)];
  const start = code(...first, op.localGet(0), op.i32(JOB_LIST), op.add, op.equal, op.if, op.localGet(1));
  return only(functions, 'JS_ExecutePendingJob', (body) => body.subarray(0, start.length).equals(start));
}

/** It ends by throwing a TypeError, or else queueing a job with one argument. Gives that call to JS_ThrowTypeError too. */
function findQueueMicrotask(functions: WasmFunction[]): [WasmFunction, number[]] {
  const between = hex(code(op.drop, JS_EXCEPTION, op.return, op.end, JS_EXCEPTION, JS_UNDEFINED, CONTEXT));
  const ending = new RegExp(`41 00 (10 ${NUMBER}) ${between} 23 02 41 ${NUMBER} 6a 41 01 20 03 10 ${NUMBER} 1b 0b$`);
  const match = (body: Buffer) => ending.exec(hex(body.subarray(-80)));
  const found = only(functions, 'queueMicrotask', (body) => match(body) !== null);
  const throwTypeError = match(found.instructions)?.[1] ?? '';
  return [found, throwTypeError.split(' ').map((byte) => parseInt(byte, 16))];
}

/** The interpreter's loop, which every call goes through, is by far the longest function. */
function findCallInternal(functions: WasmFunction[]): WasmFunction {
  const longest = Math.max(...functions.map(({ instructions }) => instructions.length));
  return only(functions, 'JS_CallInternal', (body) => body.length > longest * 0.75);
}

/** Runs one job. Gives 1, or 0 if there was none, or throws what the job threw. */
function runOneJob(executePendingJob: WasmFunction): Buffer {
  const unusedOutput = [...op.stackPointer, ...op.i32(4), ...op.subtract];
  const status = 2;
  return code(
    [...CONTEXT, ...op.load32(RUNTIME), ...unusedOutput, ...op.call(executePendingJob.index), ...op.localTee(status)],
    [...op.i32(0), ...op.lessSigned, ...op.if, ...JS_EXCEPTION, ...op.return, ...op.end],
    [...op.localGet(status), ...op.widen, ...op.end],
  );
}

/** Given a function, keeps its address where the engine keeps its tracker of rejections, and returns. */
function setTracker(): Buffer {
  const [argc, argv] = [op.localGet(2), op.localGet(3)];
  return code(
    argc,
    op.if,
    CONTEXT,
    op.load32(RUNTIME),
    argv,
    op.load32(0),
    op.store32(TRACKER),
    JS_UNDEFINED,
    op.return,
    op.end,
  );
}

/** Takes the context, a promise, its reason, whether it is handled, and the address of the function to tell. */
function callTracker(callInternal: WasmFunction): Buffer {
  const moveStack = (bytes: number) => [op.stackPointer, op.i32(bytes), op.add, op.setStackPointer];
  const setInTracker = (value: number) => [op.i32(IN_TRACKER_ADDRESS), op.i32(value), op.store32(0)];
  const values = [[op.localGet(1)], [op.localGet(2)], [op.localGet(3), op.widen]];
  return code(
    ...moveStack(-32),
    ...setInTracker(1),
    ...values.flatMap((value, at) => [op.stackPointer, op.i32(at * 8), op.add, ...value, op.store64]),
    ...[CONTEXT, op.localGet(4), op.widen, JS_OBJECT_TAG, op.or64, JS_UNDEFINED, JS_UNDEFINED],
    ...[op.i32(values.length), op.stackPointer, op.i32(JS_CALL_FLAG_COPY_ARGV), op.call(callInternal.index), op.drop],
    ...setInTracker(0),
    ...moveStack(32),
    op.end,
  );
}

/** Each call of the tracker loads its `opaque`, and then calls it through the table. It calls a new function instead. */
function redirectTracker(functions: WasmFunction[], callInternal: WasmFunction): void {
  const index = (functions.at(-1)?.index ?? 0) + 1;
  const opaque = code(op.load32(TRACKER + 4));
  const call = new RegExp(`${hex(opaque)} (20 [0-7].) 11 ([0-7].) 00`, 'g');
  const types: number[] = [];
  for (const caller of functions.filter(({ instructions }) => instructions.includes(opaque))) {
    const edited = hex(caller.instructions).replace(call, (_, tracker: string, type: string) => {
      types.push(parseInt(type, 16));
      return `${hex(code(op.drop))} ${tracker} ${hex(code(op.call(index)))}`;
    });
    caller.instructions = Buffer.from(edited.replaceAll(' ', ''), 'hex');
  }
  const [type = 0] = types;
  // One for a rejection, and two for a handler that comes later.
  if (types.length !== 3) throw new Error('The tracker of rejections cannot be found in this build of QuickJS.');
  functions.push({ index, type, locals: Buffer.of(0), instructions: callTracker(callInternal) });
}

function checkStack(throwTypeError: number[]): Buffer {
  // Zero for a call that a script makes.
  const flags = op.localGet(6);
  const write = (at: number) => [
    ...op.i32(MESSAGE_ADDRESS + at),
    ...op.i64(OVERFLOW_MESSAGE.readBigInt64LE(at)),
    ...op.store64,
  ];
  return code(
    [...op.stackPointer, ...op.i32(STACK_RESERVE), ...op.lessUnsigned, ...op.if],
    [...flags, ...op.isZero, ...op.stackPointer, ...op.i32(ENGINE_RESERVE), ...op.lessUnsigned, ...op.or],
    [...op.i32(IN_TRACKER_ADDRESS), ...op.load32(0), ...op.isZero, ...op.and, ...op.if],
    [...write(0), ...write(8)],
    [...CONTEXT, ...op.i32(MESSAGE_ADDRESS), ...op.i32(0), ...throwTypeError, ...op.return, ...op.end, ...op.end],
  );
}

/** After this, the engine's own `queueMicrotask` runs a job, or sets the tracker. See `src/engine.ts`. */
export function extendEngine(component: Buffer): Buffer {
  return editFunctions(component, (functions) => {
    const [queueMicrotask, throwTypeError] = findQueueMicrotask(functions);
    const callInternal = findCallInternal(functions);
    queueMicrotask.instructions = Buffer.concat([setTracker(), runOneJob(findExecutePendingJob(functions))]);
    redirectTracker(functions, callInternal);
    callInternal.instructions = Buffer.concat([checkStack(throwTypeError), callInternal.instructions]);
  });
}
