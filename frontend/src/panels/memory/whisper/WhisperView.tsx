import "./whisper.css";
import { Log } from "./Log";
import { Trial } from "./Trial";

export default function WhisperView() {
  return (
    <div className="whisper">
      <Trial />
      <Log />
    </div>
  );
}
