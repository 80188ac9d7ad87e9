#pragma once

namespace weir {

/// The base of classes that are used through pointers and never copied.
class Interface {
public:
    Interface() = default;
    Interface(const Interface&) = delete;
    Interface(Interface&&) = delete;
    Interface& operator=(const Interface&) = delete;
    Interface& operator=(Interface&&) = delete;
    virtual ~Interface() = default;
};

}  // namespace weir
