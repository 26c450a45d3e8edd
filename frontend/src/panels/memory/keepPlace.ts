/** For a control whose row is about to go: the keyboard moves to the row after it, or before, or to the list. */
export function keepPlace(control: Element): void {
  const row = control.closest("li");
  const near = row?.nextElementSibling ?? row?.previousElementSibling;
  const next =
    near?.querySelector<HTMLElement>("a, button") ?? control.closest<HTMLElement>("[tabindex='-1']");
  next?.focus({ preventScroll: true });
}
