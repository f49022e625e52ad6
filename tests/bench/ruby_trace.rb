# Records which methods each line of a repository calls. Load it with `ruby -r`, before any test.
#
# TRACE_ROOT is the repository. Rows are added to the file TRACE_FILE as JSON, one on each line: the caller's
# path and line, the called name, the method's own name, its place, and those of what it overrides.

module CallTrace
  ROOT = File.join(File.realpath(ENV.fetch("TRACE_ROOT")), "")
  FILE = File.expand_path(ENV.fetch("TRACE_FILE"))
  START = Dir.pwd
  METHOD = Kernel.instance_method(:method)
  ROWS = {}
  PATHS = Hash.new do |known, path|
    full = path && File.expand_path(path, START)
    known[path] = full&.start_with?(ROOT) && File.file?(full) ? full.delete_prefix(ROOT) : nil
  end

  def self.place(location)
    path = location && PATHS[location[0]]
    path && [path, location[1]]
  end

  # Returns the places of the method that is running, and of those that it overrides.
  def self.places(point)
    found = []
    method = METHOD.bind_call(point.self, point.callee_id)
    50.times do
      break unless method

      found << place(method.source_location) if !found.empty? || method.owner == point.defined_class
      method = method.super_method
    end
    found
  rescue Exception
    []
  end

  def self.record(from, point, callee, places)
    path = from && PATHS[from.path]
    ROWS[[path, from.lineno, point.callee_id.to_s, point.method_id.to_s, callee, places.compact]] = true if path
  end

  SEEN = {}
  TRACE = TracePoint.new(:call, :c_call) do |point|
    stack = caller_locations(1, 2)
    is_ruby = point.event == :call
    from = stack[is_ruby ? 1 : 0]
    next unless from && PATHS[from.path]

    key = [from.path, from.lineno, point.callee_id, point.defined_class.__id__]
    next if SEEN[key]

    SEEN[key] = true
    chain = places(point)
    # An attribute is a C method to a trace, though it has a place in the source.
    callee = is_ruby ? place([point.path, point.lineno]) : chain.first
    record(from, point, callee, chain)
  end

  owner = Process.pid
  at_exit do
    TRACE.disable
    require "json"
    lines = ROWS.keys.map { |row| "#{JSON.generate(row)}\n" }
    File.write(FILE, lines.join, mode: "a") if Process.pid == owner
  end
  TRACE.enable
end
