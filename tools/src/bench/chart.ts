import { BASELINE, CLIENTS, OURS } from './clients.ts';
import { times } from './figure.ts';
import { ratioToBaseline, type Scenario } from './speed.ts';

const NAMES = Object.keys(CLIENTS);
const PANEL = { width: 420, height: 48 + 22 * NAMES.length, label: 170, bar: 190, row: 22 };
const TOP = 48;

/** Draws the scenarios as bar charts, two to a row, on one scale. */
export function drawChart(scenarios: Scenario[]): string {
  const ratios = scenarios.map((scenario) => NAMES.map((name) => ratioToBaseline(scenario, name)));
  const scale = PANEL.bar / Math.max(...ratios.flat());
  const panels = scenarios.map(({ title }, index) => {
    const bars = NAMES.map((name, row) => {
      const ratio = ratios[index]![row]!;
      const [y, width] = [12 + row * PANEL.row, Math.round(ratio * scale)];
      return `<text x="${PANEL.label - 8}" y="${y + 13}" text-anchor="end">${name}</text>
    <rect x="${PANEL.label}" y="${y}" width="${width}" height="17" fill="${name.startsWith(OURS) ? '#1a7f37' : '#afb8c1'}"/>
    <text x="${PANEL.label + width + 6}" y="${y + 13}">${times(ratio)}</text>`;
    });
    const [x, y] = [(index % 2) * PANEL.width, TOP + 16 + Math.floor(index / 2) * PANEL.height];
    return `<g transform="translate(${x} ${y})">
    <text x="${PANEL.label}" font-weight="bold">${title}</text>
    ${bars.join('\n    ')}
  </g>`;
  });
  const [width, height] = [2 * PANEL.width, TOP + Math.ceil(scenarios.length / 2) * PANEL.height];
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" font-family="sans-serif" font-size="13" fill="#1f2328">
  <rect width="100%" height="100%" fill="#fff"/>
  <text x="16" y="28" font-size="16" font-weight="bold">Tool calls a second, relative to ${BASELINE} (more is better)</text>
  ${panels.join('\n  ')}
</svg>
`;
}
