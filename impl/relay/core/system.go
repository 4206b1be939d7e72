package core

// A Conn names an open socket. A name may be used again once it is closed.
type Conn int

// Readiness is a set of conditions on a socket. Other bits are ignored.
type Readiness uint32

// The conditions. Hangup is reported for any watched socket, unasked.
const (
	Readable Readiness = 1
	Writable Readiness = 2
	Hangup   Readiness = 4 // or an error
)

// An Outcome is how a system call ended.
type Outcome int

// The outcomes. Anything but the first three is fatal.
const (
	Done         Outcome = iota
	WouldBlock           // nothing happened
	Interrupted          // nothing happened
	Failed               // any other error
	InvalidRange         // the range is empty or leaves the buffer; nothing was tried
)

func (o Outcome) fatal() bool { return o != Done && o != WouldBlock && o != Interrupted }

// Sockets moves bytes without blocking. A count has meaning only with Done.
type Sockets interface {
	// Read puts up to n bytes at buf[off:], and changes nothing else. A count
	// of zero is the end of the stream.
	Read(conn Conn, buf []byte, off, n int) (int, Outcome)
	// Write sends a non-empty prefix of buf[off:off+n].
	Write(conn Conn, buf []byte, off, n int) (int, Outcome)
	// Shutdown ends the stream that conn sends.
	Shutdown(conn Conn) Outcome
}

// A Token comes back with each event, to say which socket it is about.
type Token struct {
	Slot       int
	Upstream   bool
	Generation uint32
}

// A System makes the system calls that a Table decides on.
type System interface {
	Sockets
	// Accept takes one waiting client. A fatal outcome means that the process
	// is short of descriptors or memory.
	Accept() (Conn, Outcome)
	// Dial starts to connect to the first upstream address, from number first
	// on, that it can. It also returns the number of the address after that.
	Dial(first int) (conn Conn, next int, ok bool)
	// Connected says how a connection that Dial started has turned out.
	Connected(conn Conn) Outcome
	// Watch changes the conditions that conn is watched for. They are reported
	// for as long as they hold; a socket watched for none reports nothing.
	Watch(conn Conn, token Token, from, to Readiness) bool
	// WatchListener starts or stops the reports of waiting clients.
	WatchListener(on bool)
	// Close closes conn and ends its watch. With reset, the peer sees an error
	// instead of the end of the stream.
	Close(conn Conn, reset bool)
	// Release gives back the memory of buf[off:off+n], whose contents are lost.
	Release(buf []byte, off, n int)
}
