import { KEY_HELP, TURN_HELP } from "../sky/keyboard";

/** Shown while the sky has the keyboard's focus, and read out as its description. */
export function KeyHelp({ id, turns }: { id: string; turns: boolean }) {
  return (
    <dl id={id} className="brain-keys">
      {[...(turns ? [TURN_HELP] : []), ...KEY_HELP].map(([keys, effect]) => (
        <div key={keys}>
          <dt>{keys}</dt> <dd>{effect}</dd>
        </div>
      ))}
    </dl>
  );
}
