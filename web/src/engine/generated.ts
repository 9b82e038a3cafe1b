// Loads the code that the engine generates for a game, into the engine's own table of functions.

/** Places in the table that are no longer used, by how many there are in a row. */
const free = new Map<number, number[]>();

/** Gives the first function's place. If the browser refuses the module, the engine interprets the game. */
export function load(
  bytes: Uint8Array<ArrayBuffer>,
  functions: number,
  memory: WebAssembly.Memory,
  table: WebAssembly.Table,
): number | undefined {
  try {
    const module = new WebAssembly.Module(bytes);
    const first = free.get(functions)?.pop() ?? table.grow(functions);
    new WebAssembly.Instance(module, { quintain: { memory, table, first } });
    return first;
  } catch (error) {
    console.error("Generated code was refused, so these fights will be slower.", error);
    return undefined;
  }
}

export function unload(first: number, functions: number, table: WebAssembly.Table): void {
  for (let place = first; place < first + functions; place++) table.set(place, null);
  free.set(functions, [...(free.get(functions) ?? []), first]);
}
