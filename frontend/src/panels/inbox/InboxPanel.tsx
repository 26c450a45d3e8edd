export default function InboxPanel() {
  return <h1>Inbox</h1>;
}
