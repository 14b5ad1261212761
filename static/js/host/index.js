/** @param {{ menu: HTMLElement, tray: HTMLElement, store: any, request: any }} table */
export function mountHostTools(table) {
  void table;
}
