import { SquareKanban } from "lucide-react";
import { Chip } from "../components/Chip";
import { href } from "../routing";

export function ProjectLink({ id }: { id: string }) {
  return (
    <p>
      <Chip tone="accent" href={href("projects", id)}>
        <SquareKanban aria-hidden /> Project page: sessions, cost and files
      </Chip>
    </p>
  );
}
