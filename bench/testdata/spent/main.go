// Spent runs a command, and writes its CPU time in nanoseconds and its peak memory in kilobytes to a file. A child's
// peak starts at its parent's, so a test that is large itself needs this small program in between.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"syscall"
)

func main() {
	command := exec.Command(os.Args[2], os.Args[3:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := command.Run(); err != nil {
		log.Fatal(err)
	}
	usage := command.ProcessState.SysUsage().(*syscall.Rusage)
	if err := os.WriteFile(os.Args[1], fmt.Append(nil, usage.Utime.Nano()+usage.Stime.Nano(), usage.Maxrss), 0o600); err != nil {
		log.Fatal(err)
	}
}
