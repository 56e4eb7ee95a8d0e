// The view lives in the URL fragment, such as #view=run&run=NAME, so that any view can be linked to.

export function currentRoute() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function fragment(route) {
  return `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}`;
}

/** The address of another view of the board on screen. */
export function linkTo(route) {
  return fragment({ board: currentRoute().board, ...route });
}

/** Notes a change within the view, without a step in the browser's history. */
export function remember(changes) {
  history.replaceState(null, "", fragment({ ...currentRoute(), ...changes }));
}

/** Notes a change within the view, and draws it again. */
export function adjust(changes) {
  remember(changes);
  dispatchEvent(new Event("redraw"));
}
