/** A page of a sample service. Both arguments are HTML. */
export function page(title: string, body: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
  main { max-width: 26rem; margin: 15vh auto; padding: 0 1rem; }
  input, button { font: inherit; padding: 0.5rem 1rem; }
  input { display: block; box-sizing: border-box; width: 100%; margin: 0.25rem 0 1rem; }
</style>
<main><h1>${title}</h1>${body}<p><small>A sample service of the Patchbay demo.</small></p></main>`;
}
