// Building elements. Text always goes in as text, never as markup.

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

export function button(label, description, onclick) {
  return element("button", { type: "button", class: "gv-button", title: description, "aria-label": description, onclick }, label);
}

// Streamlit calls a module again whenever its data change; the part is made only once.
export function mounted(Part) {
  return (component) => {
    const host = component.parentElement;
    if (!(host.gemviz instanceof Part)) {
      host.gemviz?.root.remove();
      host.gemviz = new Part();
      host.append(host.gemviz.root);
    }
    host.gemviz.send = (event) => component.setTriggerValue("event", event);
    return host.gemviz.update(component.data);
  };
}
