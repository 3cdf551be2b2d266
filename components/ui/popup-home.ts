/** Lists and menus open inside the main landmark, where a screen reader's user is, and not after the whole page. */
export const POPUP_HOME = {
  get current(): HTMLElement | null {
    return document.querySelector('main')
  },
}
