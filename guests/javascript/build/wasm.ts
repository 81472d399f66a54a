/** Reads and rewrites just enough of the WebAssembly binary format to replace and add functions. */

const HEADER_BYTES = 8;
const COMPONENT_MODULE_SECTION = 1;
const NESTED_COMPONENT_SECTION = 4;
const IMPORT_SECTION = 2;
const FUNCTION_SECTION = 3;
const CODE_SECTION = 10;

interface Section {
  id: number;
  content: Buffer;
}

export interface WasmFunction {
  /** What a `call` names it by. */
  index: number;
  /** The index of its signature. */
  type: number;
  /** The declarations of its locals. */
  locals: Buffer;
  instructions: Buffer;
}

class Reader {
  at = 0;

  constructor(readonly bytes: Buffer) {}

  byte(): number {
    return this.bytes.readUInt8(this.at++);
  }

  number(): number {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  sized(): Buffer {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }

  list<T>(item: () => T): T[] {
    return Array.from({ length: this.number() }, item);
  }
}

/** Unsigned LEB128. */
export function unsigned(value: number): number[] {
  return value < 128 ? [value] : [(value & 127) | 128, ...unsigned(value >>> 7)];
}

/** Signed LEB128. */
export function signed(value: bigint): number[] {
  const low = Number(value & 127n);
  return value >= -64n && value < 64n ? [low] : [low | 128, ...signed(value >> 7n)];
}

function sized(content: Buffer): Buffer {
  return Buffer.concat([Buffer.from(unsigned(content.length)), content]);
}

function sections(binary: Buffer): Section[] {
  const reader = new Reader(binary.subarray(HEADER_BYTES));
  const found = [];
  while (reader.at < reader.bytes.length) found.push({ id: reader.byte(), content: reader.sized() });
  return found;
}

function assemble(original: Buffer, parts: Section[]): Buffer {
  const encoded = parts.flatMap(({ id, content }) => [Buffer.of(id), sized(content)]);
  return Buffer.concat([original.subarray(0, HEADER_BYTES), ...encoded]);
}

function section(parts: Section[], id: number): Section {
  const found = parts.find((part) => part.id === id);
  if (!found) throw new Error(`The module has no section ${id}.`);
  return found;
}

function countImportedFunctions(imports: Buffer): number {
  const reader = new Reader(imports);
  const kinds = reader.list(() => {
    reader.sized();
    reader.sized();
    const kind = (['function', 'table', 'memory', 'global'] as const)[reader.byte()];
    if (kind === 'table' || kind === 'global') reader.byte();
    const hasMaximum = (kind === 'table' || kind === 'memory') && reader.byte() & 1;
    reader.number();
    if (hasMaximum) reader.number();
    return kind;
  });
  return kinds.filter((kind) => kind === 'function').length;
}

function readFunction(body: Buffer, index: number, type: number): WasmFunction {
  const reader = new Reader(body);
  reader.list(() => [reader.number(), reader.byte()]);
  return { index, type, locals: body.subarray(0, reader.at), instructions: body.subarray(reader.at) };
}

type Edit = (functions: WasmFunction[]) => void;

function editModule(module: Buffer, edit: Edit): Buffer {
  const parts = sections(module);
  const code = section(parts, CODE_SECTION);
  const signatures = section(parts, FUNCTION_SECTION);
  const first = countImportedFunctions(section(parts, IMPORT_SECTION).content);
  const reader = new Reader(code.content);
  const typeReader = new Reader(signatures.content);
  const types = typeReader.list(() => typeReader.number());
  const functions = reader.list(() => reader.sized()).map((body, at) => readFunction(body, first + at, types[at] ?? 0));
  edit(functions);
  signatures.content = Buffer.from([functions.length, ...functions.map(({ type }) => type)].flatMap(unsigned));
  const bodies = functions.map(({ locals, instructions }) => sized(Buffer.concat([locals, instructions])));
  code.content = Buffer.concat([Buffer.from(unsigned(bodies.length)), ...bodies]);
  return assemble(module, parts);
}

/** The bytes of code in a component's section: none, unless it is a module or another component. */
function codeSize({ id, content }: Section): number {
  if (id === NESTED_COMPONENT_SECTION) return Math.max(0, ...sections(content).map(codeSize));
  if (id !== COMPONENT_MODULE_SECTION) return 0;
  return sections(content).find((part) => part.id === CODE_SECTION)?.content.length ?? 0;
}

/** Lets `edit` change, and add to, the functions of the component's module that has the most code. */
export function editFunctions(component: Buffer, edit: Edit): Buffer {
  const parts = sections(component);
  const most = parts.reduce((best, next) => (codeSize(next) > codeSize(best) ? next : best));
  most.content = (most.id === NESTED_COMPONENT_SECTION ? editFunctions : editModule)(most.content, edit);
  return assemble(component, parts);
}
