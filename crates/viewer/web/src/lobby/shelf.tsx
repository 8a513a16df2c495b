// A titled part of the lobby, with its cards.
import type { ComponentChildren, Ref } from "preact";

interface Props {
  title: string;
  sectionRef?: Ref<HTMLElement>;
  tools?: ComponentChildren;
  /** Given while the cards are held, and are no longer the ones that the server lists. */
  onUpdate?: (() => void) | undefined;
  /** Undefined until they have loaded. */
  cards: ComponentChildren[] | undefined;
  whenEmpty?: string;
  children?: ComponentChildren;
}

export function Shelf({ title, sectionRef, tools, onUpdate, cards, whenEmpty, children }: Props) {
  return (
    <section ref={sectionRef} class="shelf" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {onUpdate && (
          <button
            class="small update"
            title="The list holds still while you may be about to press something"
            onClick={onUpdate}
          >
            Update the list
          </button>
        )}
        {tools}
      </header>
      {cards?.length === 0 && (
        <p class="empty">
          {onUpdate ? "There is something new. Update the list to see it." : whenEmpty}
        </p>
      )}
      <div class="cards">{cards}</div>
      {children}
    </section>
  );
}
