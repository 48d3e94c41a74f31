package cli

import "net"

// duplicate returns a listener that can be closed while the socket stays open, and connections wait for the next.
func duplicate(socket *net.TCPListener) (net.Listener, error) {
	file, err := socket.File()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return net.FileListener(file)
}

// heldListener leaves connections waiting until one of its channels is closed.
type heldListener struct {
	net.Listener
	ready, stopping <-chan struct{}
}

func (l heldListener) Accept() (net.Conn, error) {
	select {
	case <-l.ready:
	case <-l.stopping:
	}
	return l.Listener.Accept()
}
