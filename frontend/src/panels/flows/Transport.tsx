import { Maximize2, Pause, Play, Radio, ZoomIn, ZoomOut } from "lucide-react";
import { IconButton } from "../../components/Button";
import { ToggleChip } from "../../components/Chip";
import { Select } from "../../components/Field";
import { SPEEDS } from "./timeline/replay";
import { placeOf, type Scale, timeAt } from "./timeline/scale";
import type { Player } from "./usePlayer";
import { clockTime } from "./wording";

const NOTCHES = 1000;

export function Transport({ player, scale, live }: { player: Player; scale: Scale; live: boolean }) {
  const { playing, playhead, time, view, zoomed, following } = player;
  const percent = (length: number) => `${(100 * length) / scale.length}%`;
  return (
    <div className="transport">
      <IconButton
        variant="primary"
        icon={playing ? Pause : Play}
        label={playing ? "Pause" : "Replay"}
        onClick={player.toggle}
      />
      <div className="scrubber">
        {zoomed && <span style={{ left: percent(view.from), width: percent(view.to - view.from) }} />}
        <input
          type="range"
          aria-label="Playhead"
          aria-valuetext={clockTime(time)}
          max={NOTCHES}
          value={playhead === null ? NOTCHES : Math.round((NOTCHES * placeOf(scale, time)) / scale.length)}
          onChange={({ target }) =>
            player.seek(timeAt(scale, (target.valueAsNumber / NOTCHES) * scale.length))
          }
        />
      </div>
      <span className="transport-time">{clockTime(time)}</span>
      <div className="transport-options">
        <Select label="Speed" value={player.speed} onChange={(event) => player.setSpeed(+event.target.value)}>
          {SPEEDS.map((speed) => (
            <option key={speed} value={speed}>
              {speed}×
            </option>
          ))}
        </Select>
        {live && (
          <ToggleChip pressed={following} onToggle={following ? () => player.seek(time - 1) : player.follow}>
            <Radio />
            Follow
          </ToggleChip>
        )}
        <div>
          <IconButton icon={ZoomOut} label="Zoom out" onClick={() => player.zoom(0.5)} />
          <IconButton icon={ZoomIn} label="Zoom in" onClick={() => player.zoom(2)} />
          <IconButton icon={Maximize2} label="Show the whole session" onClick={player.fit} />
        </div>
      </div>
    </div>
  );
}
