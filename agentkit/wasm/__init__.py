"""Python compiled to WebAssembly (Pyodide), with agentkit and the packages that it needs there."""
