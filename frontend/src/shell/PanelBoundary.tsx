import { Component, type ReactNode } from "react";
import { ErrorState } from "../components/States";

/** Keeps the navigation alive when a panel fails. A reload also mends a tab whose scripts an upgrade replaced. */
export class PanelBoundary extends Component<{ children: ReactNode }, { error: Error | null }> {
  state: { error: Error | null } = { error: null };

  static getDerivedStateFromError(error: unknown) {
    return { error: error instanceof Error ? error : new Error(String(error)) };
  }

  render() {
    const { error } = this.state;
    if (error === null) return this.props.children;
    return (
      <ErrorState title="This panel could not be shown" error={error} onRetry={() => location.reload()} />
    );
  }
}
