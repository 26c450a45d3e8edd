import { Play } from "lucide-react";
import { usePlayDemo } from "../../api/demo";
import { Button } from "../../components/Button";
import { Empty } from "../../components/States";
import { href } from "../../routing";

/** The empty state of each panel that agents fill. `children` complete "Join a machine with one line, and …". */
export function NoSessions({ title, children }: { title: string; children: string }) {
  const play = usePlayDemo();
  return (
    <Empty title={title}>
      <p>
        <a href={href("hosts")}>Join a machine</a> with one line, and {children}. Or watch a simulated fleet
        first; one click removes it.
      </p>
      <Button variant="primary" icon={Play} disabled={play.isPending} onClick={() => play.mutate()}>
        Play the demo
      </Button>
      {play.error && <p role="alert">{play.error.message}</p>}
    </Empty>
  );
}
