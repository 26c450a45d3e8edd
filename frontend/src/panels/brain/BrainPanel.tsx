export default function BrainPanel() {
  return <h1>Brain</h1>;
}
