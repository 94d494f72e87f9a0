// A host sends its 404 page at any depth. This finds the site's root: the nearest folder above that has `script`.
function findRoot(script) {
  if (location.protocol === "file:") return new URL(".", location.href);
  for (let folder = new URL(".", location.href); ; folder = new URL("..", folder)) {
    // The page's style sheets and scripts must wait for the answer, so the request blocks.
    const request = new XMLHttpRequest();
    request.open("HEAD", new URL(script, folder), false);
    try {
      request.send();
    } catch {
      return folder;
    }
    const isScript = request.status === 200 && /script/.test(request.getResponseHeader("Content-Type"));
    if (isScript || folder.pathname === "/") return folder;
  }
}
