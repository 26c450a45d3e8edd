import { Lock } from "lucide-react";

export function PrivateMark() {
  return (
    <small className="private-mark" title="Never sent to a model or an agent">
      <Lock />
      Private
    </small>
  );
}
