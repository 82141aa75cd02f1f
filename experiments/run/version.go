package run

import "runtime/debug"

// ProgramVersion is the version that Go stamped on this build, from its tag or commit.
func ProgramVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
