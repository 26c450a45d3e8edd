export default function AgentsPanel() {
  return <h1>Agents</h1>;
}
