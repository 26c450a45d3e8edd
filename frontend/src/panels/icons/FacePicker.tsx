import { Undo2 } from "lucide-react";
import { useId, useState } from "react";
import { useAssignIcon } from "../../api/icons";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { FaceGlyph } from "../../faces/FaceGlyph";
import { defaultFace, FACES } from "../../faces/faces";
import type { CastMember } from "./cast";

/** A choice is saved at once. They are real radio buttons, so the arrow keys work. */
export function FacePicker(props: { member: CastMember; assigned: string | null; onClose: () => void }) {
  const { member, assigned, onClose } = props;
  const group = useId();
  const assign = useAssignIcon();
  const [saving, setSaving] = useState<{ icon: string | null } | null>(null);
  const shown = saving ? saving.icon : assigned;

  function choose(icon: string | null) {
    setSaving({ icon });
    assign.mutate({ agent: member.key, icon }, { onSettled: () => setSaving(null) });
  }

  return (
    <Dialog title={`A face for ${member.name}`} onClose={onClose}>
      <div className="face-picker" role="radiogroup" aria-label="Face">
        {FACES.map((face) => (
          <label key={face.name}>
            <input
              type="radio"
              name={group}
              checked={face.name === shown}
              onChange={() => choose(face.name)}
            />
            <FaceGlyph face={face} size={42} />
            {face.name}
          </label>
        ))}
      </div>
      {assign.error && (
        <p className="field-error" role="alert">
          The face was not saved. {assign.error.message}
        </p>
      )}
      <Button icon={Undo2} disabled={shown === null} onClick={() => choose(null)}>
        Use its default, {defaultFace(member.key).name}
      </Button>
    </Dialog>
  );
}
