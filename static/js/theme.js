// A classic script, loaded in each page's head: a module would run after the first paint, and the
// page would flash in the wrong theme.
{
  const light = matchMedia("(prefers-color-scheme: light)");
  /** @param {unknown} chosen */
  const apply = (chosen) => {
    const theme = chosen === "light" || chosen === "dark" ? chosen : light.matches ? "light" : "dark";
    document.documentElement.dataset.theme = theme;
    const bar = document.querySelector('meta[name="theme-color"]');
    bar?.setAttribute("content", theme === "light" ? "#f4f2ec" : "#0c1412");
  };
  /** @type {unknown} */
  let chosen;
  try {
    chosen = JSON.parse(localStorage.getItem("poker.theme") ?? "null");
  } catch {
    // Storage is blocked, so follow the system.
  }
  apply(chosen);
  light.addEventListener("change", () => apply(chosen));
  addEventListener("themechange", (event) => apply((chosen = /** @type {CustomEvent} */ (event).detail)));
}
