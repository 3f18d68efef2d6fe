package main

import "testing"

func TestSubcommandsHaveTheirListedNames(t *testing.T) {
	for _, group := range new(app).listCommandGroups() {
		for _, command := range group.commands {
			if name := command.build().Name(); name != command.name {
				t.Errorf("the subcommand %q is listed as %q", name, command.name)
			}
		}
	}
}
