// Ties a source line, its instructions and the plot together.
function mark(section, name, elements) {
    for (const element of section.querySelectorAll("." + name))
        element.classList.remove(name);
    for (const element of elements)
        element.classList.add(name);
}

function partners(section, element) {
    const at = element.closest("[data-at]")?.dataset.at;
    return at ? [...section.querySelectorAll(`[data-at="${CSS.escape(at)}"]`)] : [];
}

function reveal(element) {
    const pane = element?.closest(".panes > div");
    pane?.scrollTo(0, element.offsetTop - pane.clientHeight / 3);
}

for (const section of document.querySelectorAll("section")) {
    const plot = section.querySelector("svg");
    const instructions = [...section.querySelectorAll(".assembly p")];
    const point = index => plot.querySelector(".cursor").setAttribute(
        "d", `M${index + 0.5} 0V${plot.viewBox.baseVal.height}`);

    section.onmouseover = ({target}) => {
        if (!target.closest(".panes"))
            return;
        mark(section, "lit", partners(section, target));
        const index = instructions.indexOf(target.closest("p"));
        if (index >= 0)
            point(index);
    };
    section.onclick = event => {
        let target = event.target;
        if (target.closest("svg")) {
            const box = plot.getBoundingClientRect();
            const share = Math.max(0, (event.clientX - box.left) / box.width);
            const index = Math.min(Math.floor(share * instructions.length), instructions.length - 1);
            point(index);
            reveal(target = instructions[index]);
            mark(section, "chosen", [target]);
            mark(section, "lit", partners(section, target));
        }
        const pane = target.closest(".panes > div");
        reveal(partners(section, target).find(other => !pane.contains(other)));
    };
}
