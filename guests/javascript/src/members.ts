/** Adds to, or replaces, the members of the language's own objects. */

/** Like the built-in ones, they do not show in `for...in` or `Object.keys`. */
export function defineMembers(target: object, members: object): void {
  for (const [name, value] of Object.entries(members) as [string, unknown][]) {
    Object.defineProperty(target, name, { value, writable: true, configurable: true, enumerable: false });
  }
}
