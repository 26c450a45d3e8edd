export default function ProjectsPanel() {
  return <h1>Projects</h1>;
}
