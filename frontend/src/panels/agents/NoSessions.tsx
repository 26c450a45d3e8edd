import { Play } from "lucide-react";
import { usePlayDemo } from "../../api/demo";
import { Button } from "../../components/Button";
import { Empty } from "../../components/States";
import { href } from "../../routing";

export function NoSessions() {
  const play = usePlayDemo();
  return (
    <Empty title="No agent has reported yet">
      <p>
        <a href={href("hosts")}>Join a machine</a> with one line, and every agent on it shows up here. Or
        watch a simulated fleet first; one click removes it.
      </p>
      <Button variant="primary" icon={Play} disabled={play.isPending} onClick={() => play.mutate()}>
        Play the demo
      </Button>
      {play.error && <p role="alert">{play.error.message}</p>}
    </Empty>
  );
}
