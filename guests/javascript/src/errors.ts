/** The errors that carry a code to the caller. */

export interface ErrorFields {
  code: string;
  message: string;
  parameter?: string;
  expected_type?: string;
  allowed_range?: string;
  suggestion?: string;
  details?: unknown;
}

interface Options extends Omit<ErrorFields, 'code' | 'message'>, ErrorOptions {
  expectedType?: string;
  allowedRange?: string;
}

const accidents = new WeakSet<object>();

/** An error for the caller: `new ToolError(code, message, options)`, or `new ToolError(message)`. */
export class ToolError extends Error {
  code: string;
  declare parameter?: string;
  declare expectedType?: string;
  declare allowedRange?: string;
  declare suggestion?: string;
  declare details?: unknown;

  constructor(code = 'EXECUTION_FAILED', message?: string | Options, options: Options = {}) {
    if (typeof message !== 'string') [code, message, options] = ['EXECUTION_FAILED', code, message ?? options];
    super(message, options);
    this.code = code;
    const { parameter, suggestion, details } = options;
    const expectedType = options.expectedType ?? options.expected_type;
    const allowedRange = options.allowedRange ?? options.allowed_range;
    const fields = Object.entries({ parameter, expectedType, allowedRange, suggestion, details });
    Object.assign(this, Object.fromEntries(fields.filter(([, value]) => value != null)));
  }
}
Object.defineProperty(ToolError.prototype, 'name', { value: 'ToolError', writable: true, configurable: true });

/** Makes the exception for an error that only passes through the tool, such as a refusal by the host. */
export function passedOn(fields: ErrorFields): ToolError {
  const error = new ToolError(fields.code, fields.message, fields);
  accidents.add(error);
  return error;
}

/** Makes an error that the tool did not raise on purpose. */
export function failure(code: string, message: string, suggestion?: string): ToolError {
  return passedOn({ code, message, suggestion });
}

export function wasRaised(error: ToolError): boolean {
  return !accidents.has(error);
}

/** Makes the error for something that Node has and the sandbox lacks, so that no other answer takes its place. */
export function unsupported(what: string, suggestion?: string): ToolError {
  return failure('EXECUTION_FAILED', `The sandbox does not support ${what}.`, suggestion);
}
