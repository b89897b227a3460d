package ytconfig

import (
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/sauropod-operator/sauropod/internal/component"
	"github.com/sauropod-operator/sauropod/internal/configtree"
)

func TestOverrides(t *testing.T) {
	const twoGroups = "tabletNodes: [{}, {name: hot}]"
	g := generatorFor(t, twoGroups+`, execNodes: [{jobEnvironment: {cri: {}}}],
		schedulers: {structuredLoggers: [{name: a, enableDelivery: true}]}`, map[string]string{
		"ytserver-tablet-node.yson":                            "\uFEFF{\r\n tags=[all]; a={b=42u; c=1e-9; d=#; e=<f=1>g};\r\n}\r\n",
		"yt-tablet-node-hot-config--ytserver-tablet-node.yson": "{tags=[hot]; a={b=1}}",
		"client.yson":                   "{driver={api_version=3}}",
		"common.js":                     `{a="</script>\""}`,
		"clusters-config.json":          "{a=[%true; #]}",
		"containerd.toml":               "{grpc={uid=7u}; root=#}",
		"yt-scheduler-timbertruck.yaml": `{work_dir="yes"}`,
	})
	hot := component.ID{Kind: component.TabletNode, Name: "hot"}
	for _, c := range []struct {
		id       component.ID
		at, want string
	}{
		{component.TabletNode.Default(), "ytserver-tablet-node.yson/tags", "[all]"},
		{component.TabletNode.Default(), "ytserver-tablet-node.yson/a", "{b=42u; c=1e-9; d=#; e=<f=1>g}"},
		{hot, "ytserver-tablet-node.yson/tags", "[hot]"},
		{hot, "ytserver-tablet-node.yson/a", "{b=1; c=1e-9; d=#; e=<f=1>g}"},
		{component.Master.Default(), "client.yson/driver/api_version", "3"},
		{component.Master.Default(), "client.yson/driver/cluster_name", "yt"},
		{component.UI.Default(), "common.js/a", `"</script>\""`},
		{component.UI.Default(), "clusters-config.json/a", "[%true; #]"},
		{component.ExecNode.Default(), "containerd.toml/grpc", `{address="/config/containerd.sock"; uid=7; gid=0}`},
		{component.ExecNode.Default(), "containerd.toml/root", absent},
		{component.Scheduler.Default(), "yt-scheduler-timbertruck.yaml/work_dir", "yes"},
	} {
		expect(t, treesOf(t, g, c.id), c.at, c.want)
	}

	files, err := g.JobFiles(groupOf(t, g, component.Master.Default()))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, parse(t, ClientFile, files[ClientFile]), "driver/api_version", "4")
	if unknown := g.UnknownOverrides(); unknown != nil {
		t.Errorf("unknown keys: %v", unknown)
	}
}

func TestEmptyOverridesChangeNoByte(t *testing.T) {
	plain := generatorFor(t, "", nil)
	for _, group := range plain.groups {
		want, err := plain.ConfigMaps(group)
		if err != nil {
			t.Fatal(err)
		}
		overrides := map[string]string{}
		for name := range want[0].Files {
			overrides[name], overrides[want[0].Name+"--"+name] = "{}", "\n"
		}
		got, err := generatorFor(t, "", overrides).ConfigMaps(group)
		if diff := gocmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", group.ID, err, diff)
		}
	}
}

func TestBadOverrides(t *testing.T) {
	for _, c := range []struct{ key, text, want string }{
		{"a.yson", "{\r\npassword: hunter2}", `key "a.yson": line 2, column 9: not valid YSON`},
		{"a.json", `["hunter2"]`, `key "a.json": an override is a YSON map`},
		{"a.yson", strings.Repeat("{a=", 100_000), "nested deeper than the limit of 100 levels"},
		{"a.yson", strings.Repeat(" ", configtree.MaxSize) + "{}", "larger than the limit"},
		{"yt-ui-cypress-patch.yson", `{"//a"=[{op=hunter2}]}`, `key "yt-ui-cypress-patch.yson": base "//a": operation 1`},
	} {
		_, err := ParseOverrides(map[string]string{c.key: c.text})
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestOverrideThatItsFormatCannotHold(t *testing.T) {
	for _, text := range []string{"{a=<b=1>2}", "{a=%nan}"} {
		g := generatorFor(t, "", map[string]string{UICustomFile: text})
		_, err := g.ConfigMaps(groupOf(t, g, component.UI.Default()))
		if err == nil || !strings.Contains(err.Error(), `spec.configOverrides: keys ["common.js"]`) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestUnknownOverrides(t *testing.T) {
	want := []UnknownOverride{
		{Key: "containerd.toml"},
		{Key: "yt-mastr-cypress-patch.yson", Nearest: "yt-master-cypress-patch.yson"},
		{Key: "yt-ui-confg--common.js", Nearest: "yt-ui-config--common.js"},
		{Key: "ytserver-sheduler.yson", Nearest: "ytserver-scheduler.yson"},
	}
	overrides := map[string]string{"cypress-patch.yson": "{}", "yt-ui-cypress-patch.yson": "{}"}
	for _, unknown := range want {
		overrides[unknown.Key] = "{}"
	}
	if diff := gocmp.Diff(want, generatorFor(t, "", overrides).UnknownOverrides()); diff != "" {
		t.Error(diff)
	}
}

func TestCypressPatches(t *testing.T) {
	removal := func(key string) string { return `{"//sys/@cluster_connection"=[{op=remove; path="/` + key + `"}]}` }
	g := generatorFor(t, "secondaryMasters: [{cellTag: 9, instanceCount: 1}, {cellTag: 2}], yqlAgents: {instanceCount: 1}", map[string]string{
		"cypress-patch.yson":           removal("global"),
		"yt-client-cypress-patch.yson": removal("client"),
		"yt-master-cypress-patch.yson": removal("own"),
		"yt-ui-cypress-patch.yson":     `{"//home"=[]}`,
	})
	summary := func(text string) string {
		var steps []string
		for _, step := range parsePatch(t, text).Steps() {
			steps = append(steps, string(step.Op)+" "+strings.TrimPrefix(step.Target, connectionPath+"/"))
		}
		return strings.Join(steps, ", ")
	}
	for id, want := range map[component.ID]string{
		component.Master.Default(): "test primary_master/cell_id, replace primary_master/addresses, replace primary_master/peers, " +
			"remove bus_client, remove own",
		{Kind: component.Master, Name: "9"}: "test secondary_masters/0/cell_id, replace secondary_masters/0/addresses, " +
			"replace secondary_masters/0/peers",
		{Kind: component.Master, Name: "2"}: "",
		component.YQLAgent.Default():        "",
		component.UI.Default():              "",
	} {
		text, err := g.CypressPatch(groupOf(t, g, id))
		if err != nil || summary(text) != want || want == "" && text != "" {
			t.Errorf("%s: got %s, %v, want %s", id, text, err, want)
		}
	}
	if got := summary(g.overrides.GlobalCypressPatch()); got != "remove client, remove global" {
		t.Errorf("global patch: got %s", got)
	}
}
