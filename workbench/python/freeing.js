// Lets Python free a long chain of objects: a linked list, or the traceback of a deep recursion.
//
// Freeing one link frees the next, by recursion in C. Python puts off the rest of a chain when its
// stack runs low, but it measures only the stack in WebAssembly's memory, of which freeing uses
// none. The browser's own stack overflows first, and that is the end of the interpreter. So each
// level is made to use some of the stack that Python measures.
const TP_DEALLOC = 52; // The number of a type's destructor, in Python's stable ABI.
const SHARE = 1 / 8; // Of the stack that is left. It then runs low within about 50 levels.
const SHALLOW = 10; // Levels that are spared the cost. Nearly all freeing ends within them.

// The types that can hold other objects.
const CONTAINERS = `
HAVE_GC = 1 << 14
kinds = [object]
for kind in kinds:
    kinds += type.__subclasses__(kind)
[id(kind) for kind in kinds if kind.__flags__ & HAVE_GC]
`;

/** Call once. It holds for all code that this Pyodide runs, wherever a chain is dropped. */
export function makeFreeingSafe(pyodide) {
  const wasm = pyodide._module;
  const end = wasm._emscripten_stack_get_end();
  const size = wasm._emscripten_stack_get_base() - end;
  wasm._PyUnstable_ThreadState_SetStackProtection(wasm._PyThreadState_Get(), end, size);

  let depth = 0;
  const usingStack = (free) => (object) => {
    if (++depth <= SHALLOW) {
      free(object);
    } else {
      const top = wasm.stackSave();
      wasm.stackAlloc((top - end) * SHARE);
      free(object);
      wasm.stackRestore(top);
    }
    depth--;
  };

  // A pointer to a C function is an index into this table.
  const table = wasm.wasmTable;
  const types = pyodide.runPython(CONTAINERS, { globals: pyodide.toPy({}) }).toJs();
  for (const index of new Set(types.map((type) => wasm._PyType_GetSlot(type, TP_DEALLOC)))) {
    table.set(index, table.get(wasm.addFunction(usingStack(table.get(index)), "vp")));
  }
}
