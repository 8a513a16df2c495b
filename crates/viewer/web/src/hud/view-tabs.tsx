// The three views of a match, as tabs and on the keys 1 to 3, with the picker of their unit.
import { useKeys } from "../shell/use-keys";
import type { Entrant } from "./standings";
import { UnitPicker } from "./unit-picker";

const CAPTIONS = { tactical: "Tactical", unit: "Unit’s view", chase: "Chase" };

export type Tab = keyof typeof CAPTIONS;

export const tabNamed = (name: string | null): Tab =>
  name && Object.hasOwn(CAPTIONS, name) ? (name as Tab) : "tactical";

/** The unit that was asked for. The views of one unit take the first otherwise. */
export function unitFor(tab: Tab, askedId: string | null, entrants: Entrant[]): string | undefined {
  const asked = entrants.find(({ id }) => id === askedId);
  return (asked ?? (tab === "tactical" ? undefined : entrants[0]))?.id;
}

interface Props {
  tab: Tab;
  entrants: Entrant[];
  pickedId: string | undefined;
  linkTo: (tab: Tab) => string;
  onPick: (id: string | undefined) => void;
}

export function ViewTabs({ tab, entrants, pickedId, linkTo, onPick }: Props) {
  const tabs = Object.keys(CAPTIONS) as Tab[];
  useKeys(
    Object.fromEntries(tabs.map((each, index) => [index + 1, () => location.assign(linkTo(each))])),
  );
  return (
    <>
      <nav class="tabs" aria-label="Views">
        {tabs.map((each) => (
          <a key={each} href={linkTo(each)} aria-current={each === tab ? "page" : undefined}>
            {CAPTIONS[each]}
          </a>
        ))}
      </nav>
      <UnitPicker {...{ entrants, pickedId, onPick }} isOptional={tab === "tactical"} />
    </>
  );
}
