# The web report in a real browser.

load ../helpers

@test "a click on the plot or on a line finds it in the other pane" {
    cd "$BATS_TEST_TMPDIR"
    genpipe cc -g "$ROOT/tests/kernels/pressure.cl" -o - | genpipe report --html >page.html
    cat >>page.html <<'END'
<script>
const [source, assembly] = document.querySelectorAll(".panes > div"), plot = document.querySelector("svg");
const box = plot.getBoundingClientRect();
const shown = (element, pane) => element.offsetTop >= pane.scrollTop &&
    element.offsetTop < pane.scrollTop + pane.clientHeight;
plot.dispatchEvent(new MouseEvent("click", {bubbles: true, clientX: box.left + box.width / 2}));
const chosen = assembly.querySelector(".chosen"), scrolled = assembly.scrollTop;
const checks = [box.height > 50, scrolled > 0, shown(chosen, assembly),
                source.querySelector(".lit").dataset.at == chosen.parentNode.dataset.at];
[...source.querySelectorAll("b")].pop().click();
checks.push(assembly.scrollTop != scrolled);
document.title = "checks: " + checks;
</script>
END
    as_root=()
    ((EUID)) || as_root=(--no-sandbox)
    timeout 300 chromium "${as_root[@]}" --headless --disable-gpu --disable-quic --no-first-run --disable-sync \
        --disable-background-networking --disable-component-update --user-data-dir="$PWD/profile" \
        --window-size=1400,1000 --dump-dom "file://$PWD/page.html" 2>log >rendered
    grep '<title>' rendered | tee title
    grep -q 'checks: true,true,true,true,true<' title
}
