import {
  BookOpen,
  Bot,
  Brain,
  Briefcase,
  Bug,
  ChartLine,
  ClipboardList,
  Code,
  Compass,
  Crown,
  Database,
  FlaskConical,
  GitBranch,
  Globe,
  Hammer,
  Inbox,
  type LucideIcon,
  Megaphone,
  Palette,
  PenLine,
  Rocket,
  Search,
  Shield,
  Terminal,
  Users,
} from "lucide-react";
import type { ReactNode } from "react";
import { cx } from "../lib/cx.ts";

/** An imported agent may name any other icon, and is then shown as a bot. */
export const AGENT_ICONS = new Map<string, LucideIcon>([
  ["bot", Bot],
  ["brain", Brain],
  ["crown", Crown],
  ["users", Users],
  ["briefcase", Briefcase],
  ["compass", Compass],
  ["clipboard-list", ClipboardList],
  ["code", Code],
  ["terminal", Terminal],
  ["git-branch", GitBranch],
  ["database", Database],
  ["hammer", Hammer],
  ["bug", Bug],
  ["flask-conical", FlaskConical],
  ["shield", Shield],
  ["search", Search],
  ["book-open", BookOpen],
  ["pen-line", PenLine],
  ["palette", Palette],
  ["chart-line", ChartLine],
  ["megaphone", Megaphone],
  ["globe", Globe],
  ["rocket", Rocket],
  ["inbox", Inbox],
]);

export const AGENT_COLORS = [
  { name: "Indigo", value: "#6366f1" },
  { name: "Blue", value: "#3b82f6" },
  { name: "Teal", value: "#14b8a6" },
  { name: "Green", value: "#22c55e" },
  { name: "Amber", value: "#f59e0b" },
  { name: "Red", value: "#ef4444" },
  { name: "Pink", value: "#ec4899" },
  { name: "Violet", value: "#a855f7" },
  { name: "Grey", value: "#71717a" },
] as const;

const sizes = {
  small: "size-5 rounded [&>svg]:size-3.5",
  medium: "size-8 rounded-md",
  large: "size-10 rounded-lg [&>svg]:size-5",
};

type Props = { agent: { icon: string; color: string }; size?: keyof typeof sizes };

/** Decoration: the name stands beside it. Only the colour's hue and strength are used, so that any suits both themes. */
export function AgentIcon({ agent: { icon, color }, size = "medium" }: Props): ReactNode {
  const Icon = AGENT_ICONS.get(icon) ?? Bot;
  const base = /^#[\da-f]{3,8}$/i.test(color) ? color : AGENT_COLORS[0].value;
  return (
    <span
      aria-hidden
      className={cx("grid shrink-0 place-items-center bg-current/12", sizes[size])}
      style={{ color: `light-dark(oklch(from ${base} 0.52 c h / 1), oklch(from ${base} 0.76 c h / 1))` }}
    >
      <Icon />
    </span>
  );
}
